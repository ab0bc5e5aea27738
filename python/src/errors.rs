//! The library's errors as Python's exceptions.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyFileExistsError, PyMemoryError, PyValueError};
use qsolve::Error;

/// A callback's own exception comes back as it was raised.
pub fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Model { source, .. } | Error::Strategy { source, .. } => {
            source.downcast().map_or_else(|_| PyValueError::new_err(message), |own| *own)
        }
        Error::Memory { .. } => PyMemoryError::new_err(message),
        Error::Occupied(_) => PyFileExistsError::new_err(message),
        Error::System { source, .. } => io::Error::new(source.kind(), message).into(),
        _ => PyValueError::new_err(message),
    }
}
