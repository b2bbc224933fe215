//! Checks a schema against the copy that a project has committed.

use std::path::Path;
use std::string::{String, ToString};
use std::{env, format, fs, io};

use super::model::Schema;

const UPDATE_VARIABLE: &str = "SURP_UPDATE_SCHEMAS";

impl Schema {
    /// For a test: panics unless the file at `path` holds this schema, and lists the changes.
    ///
    /// A safe change fails too, since the next change has to be compared with it. Run the test
    /// with `SURP_UPDATE_SCHEMAS=1` to create the file or to record changes that are not breaking.
    /// To accept a breaking change, delete the file first.
    ///
    /// ```no_run
    /// #[derive(surp::Encode)]
    /// struct Order {
    ///     id: u64,
    /// }
    ///
    /// surp::Schema::of::<Order>().assert_matches_file("schemas/order.schema");
    /// ```
    #[track_caller]
    pub fn assert_matches_file(&self, path: impl AsRef<Path>) {
        let may_write = env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
        if let Err(problem) = self.check_file(path.as_ref(), may_write) {
            panic!("{}: {problem}", path.as_ref().display());
        }
    }

    #[inline]
    fn check_file(&self, path: &Path, may_write: bool) -> Result<(), String> {
        let problem = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                "there is no such file\nTo create it".into()
            }
            Err(error) => return Err(format!("cannot read the file: {error}")),
            Ok(text) => {
                let recorded = text.parse::<Self>().map_err(|error| error.to_string())?;
                if recorded == *self {
                    return Ok(());
                }
                let comparison = recorded.compare(self);
                if comparison.is_breaking() {
                    return Err(format!(
                        "the type has a breaking change\n{comparison}\nTo accept it, delete the \
                         file and run this test with {UPDATE_VARIABLE}=1."
                    ));
                }
                format!(
                    "the type has changed, and no change is breaking\n{comparison}\nTo record it"
                )
            }
        };
        if !may_write {
            return Err(format!(
                "{problem}, run this test with {UPDATE_VARIABLE}=1 and commit the file."
            ));
        }
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(path, self.to_string()))
            .map_err(|error| format!("cannot write the file: {error}"))
    }
}
