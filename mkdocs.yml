site_name: Surefoot
site_dir: out/site
use_directory_urls: false
theme: {name: material, font: false, features: [navigation.sections]}
hooks: [docs/site_links.py]
exclude_docs: "*.py"
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn}
markdown_extensions: [tables, pymdownx.superfences]
nav:
  - index.md
  - Tutorials:
      - your-robot.md
      - tote-round.md
      - live-stack.md
  - How-to guides:
      - your-controller.md
      - policies.md
      - totes.md
      - stock-g1.md
      - guard.md
      - live.md
      - operator.md
      - sites.md
      - bring-up.md
      - check.md
      - audit.md
      - shift.md
      - dossier.md
      - view.md
      - campaigns.md
      - ledger.md
      - gaits.md
      - development.md
  - Reference:
      - Why did it stop?: bounds.md
      - figures.md
      - reference/commands.md
      - reference/api.md
      - Keys:
          - reference/robot.md
          - reference/site.md
          - reference/policy.md
          - reference/learned-policy.md
          - reference/map.md
          - reference/scenario.md
          - reference/plan.md
          - reference/inspection.md
      - logs.md
      - run-log.md
      - reports.md
      - trials.md
      - frames.md
      - performance.md
      - reference/glossary.md
  - Explanation:
      - architecture.md
      - feet.md
      - ground.md
      - position.md
      - health.md
      - stops.md
      - weighing.md
      - payload.md
      - people.md
      - admission.md
      - simulator.md
      - autonomy.md
      - lidar.md
