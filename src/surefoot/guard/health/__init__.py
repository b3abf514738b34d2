"""The first stage of a tick: each sensor is judged before anything is concluded from it."""
