"""What `surefoot check` asks of a log. Each check names a fault and its remedy, and repairs nothing."""
