"""What a dossier says of one robot at one site, and how it is verified. `report.dossier` lays it out."""
