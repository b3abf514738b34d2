# One file for each column, with no time. The foot velocities in the same folder are left out: they are
# relative to the base, so they cannot tell whether a foot slips.
#   surefoot survey foot-talos --map foot-talos.yaml
version: 1
time: {rate_hz: 53}
streams:
  - {file: lfX.txt, columns: {left_fx: 1}}
  - {file: lfY.txt, columns: {left_fy: 1}}
  - {file: lfZ.txt, columns: {left_fz: 1}}
  - {file: ltX.txt, columns: {left_tx: 1}}
  - {file: ltY.txt, columns: {left_ty: 1}}
  - {file: ltZ.txt, columns: {left_tz: 1}}
  - {file: rfX.txt, columns: {right_fx: 1}}
  - {file: rfY.txt, columns: {right_fy: 1}}
  - {file: rfZ.txt, columns: {right_fz: 1}}
  - {file: rtX.txt, columns: {right_tx: 1}}
  - {file: rtY.txt, columns: {right_ty: 1}}
  - {file: rtZ.txt, columns: {right_tz: 1}}
