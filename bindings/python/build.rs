fn main() {
    // `Py_3_14` and the like.
    pyo3_build_config::use_pyo3_cfgs();
}
