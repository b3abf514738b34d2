# The undercity's way out, where a robot may hurry because it is given longer to stop. Both budgets are assumed.
version: 1
name: escape-route
gravity_mps2: 3.71
stopping_budget_m: 0.8
stopping_time_s: 2.5
