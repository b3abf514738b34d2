"""The dossier: one printable page for the reviewer of a robot at a site."""
