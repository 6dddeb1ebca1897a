include: including, include, includes, incl, counting, inclusive of, even, and also
leave_out: excluding, exclude, without, leaving out, leave out, ignoring, not counting, not including
# What people call the rows of each kind of finding.
deleted_rows: deleted, soft-deleted, soft deleted, removed
test_rows: test, internal, demo, sandbox, dummy
void_rows: void, voided
span: former, past, leavers, ended, those who left, those who have left
versions: old versions, earlier versions, all versions, past versions, history
ones: ones, rows, records, data
