"""Working near people, after ISO/TS 15066: separation, force limiting, and the choice between them."""
