"""Hero systems, in scalar Python, since numpy is faster only for many entities."""
