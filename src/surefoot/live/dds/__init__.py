"""The network. Only this folder touches DDS."""
