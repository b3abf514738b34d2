"""From depth images to the height map and the footholds."""
