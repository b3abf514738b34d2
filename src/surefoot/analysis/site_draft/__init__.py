"""Drafting a site from a Nav2 map, its masks, and zones in GeoJSON."""
