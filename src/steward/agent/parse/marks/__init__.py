"""Words for the rows that a finding marks, such as deleted, test and voided ones."""
