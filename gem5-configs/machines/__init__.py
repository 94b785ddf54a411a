"""The course's machines. Only `board`, `directory`, `snooping` and `support` import gem5."""
