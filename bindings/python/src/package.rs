//! The names that Rust calls in Python, most of them in the package's other half.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

macro_rules! imports {
    ($($function:ident = $module:literal . $name:literal;)*) => {$(
        pub(crate) fn $function(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
            static FOUND: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            FOUND.import(py, $module, $name)
        }
    )*};
}

imports! {
    find_files = "surp._paths"."find_files";
    form_of = "surp._forms"."form_of";
    in_order = "surp._forms"."in_order";
    frozen_dict = "surp._frozen"."FrozenDict";
    gc_collect = "gc"."collect";
    gc_threshold = "gc"."get_threshold";
    plan_of = "surp._plans"."plan_of";
    restore = "surp._stored"."restore";
    some = "surp._some"."Some";
    store = "surp._stored"."store";
}
