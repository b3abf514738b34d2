"""The commands that go with `live`: its doctor, the operator's actions and a simulated robot."""
