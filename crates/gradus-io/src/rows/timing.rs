//! Settles what the times of one file mean. Whether 03/04 is in March shows only in the whole column.

use super::row::Row;
use crate::times::Readings;

/// The time of one row, under both orders of day and month.
pub(super) struct UnsettledTime {
    /// The row's index.
    pub index: usize,
    pub readings: Readings,
}

/// Why a file's times are not used.
pub(super) enum Unclear {
    /// The row at this index could have the day or the month first.
    Ambiguous(usize),
    /// The row at this index fits no reading that all the others fit.
    Unreadable(usize),
}

/// Gives the rows their times if all of them are clear. Ambiguous ones still tell which of two rows is later, wherever
/// both readings agree.
pub(super) fn settle(times: &[UnsettledTime], rows: &mut [Row]) -> Result<(), Unclear> {
    let fits_all = |order: usize| times.iter().all(|time| time.readings[order].is_some());
    let order = match (fits_all(0), fits_all(1)) {
        (true, true) => {
            for time in times {
                rows[time.index].order = time.readings.map(Option::unwrap_or_default);
            }
            if let Some(time) = times.iter().find(|time| time.readings[0] != time.readings[1]) {
                return Err(Unclear::Ambiguous(time.index));
            }
            0
        }
        (true, false) => 0,
        (false, true) => 1,
        (false, false) => {
            let unread = times.iter().find(|time| time.readings == [None; 2]);
            let odd = unread.or(times.iter().find(|time| time.readings[0].is_none()));
            return odd.map_or(Ok(()), |time| Err(Unclear::Unreadable(time.index)));
        }
    };
    for time in times {
        rows[time.index].time = time.readings[order];
    }
    Ok(())
}
