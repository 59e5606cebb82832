//! Reading CSV, also after a spreadsheet has saved it.
