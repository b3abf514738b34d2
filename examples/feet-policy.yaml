# Thresholds for the feet. Whatever is left out keeps its default.
#   surefoot survey four-steps.csv --policy feet-policy.yaml
feet:
  compliance:
    # On a hard floor, this robot's legs and soles give 3 mm under 600 N.
    flex_m_per_n: 5.0e-6
  slip:
    creep_band_m: 0.008
