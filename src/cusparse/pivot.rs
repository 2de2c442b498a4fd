//! The result of a `zeroPivot` call, whose position matters most when its status is an error.

use jcuda_bind::error::status;
use jcuda_bind::prelude::*;

constants! { i32: CUSPARSE_STATUS_ZERO_PIVOT = 9 }

/// A status after which the position is written: success, or that there is a zero pivot.
#[derive(Debug)]
pub struct PivotStatus(i32);

impl Returned for PivotStatus {
    type C = i32;
    fn from_c(code: i32) -> Result<Self> {
        if code != CUSPARSE_STATUS_ZERO_PIVOT {
            status(code)?;
        }
        Ok(Self(code))
    }
}

impl Reply<'_> for PivotStatus {
    type Java = i32;
    const IS_STATUS: bool = true;
    fn success(self, _: Param) -> Result<i32> {
        Ok(self.0)
    }
    fn failure(code: i32) -> i32 {
        code
    }
}
