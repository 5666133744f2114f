site_name: cmreport
site_description: Explained, standalone model cards for classifiers
docs_dir: site
site_dir: build/site
use_directory_urls: false
exclude_docs: hooks/
hooks: [site/hooks/generate.py]

nav:
  - Getting started: index.md
  - Gallery: gallery.md
  - Make a card:
      - Reading a confusion matrix: confusion-matrix.md
      - Input files: inputs.md
      - Thresholds and groups: thresholds-and-groups.md
      - Describing and branding: describing.md
      - Languages: languages.md
      - Python: python.md
      - Large data: large-data.md
  - Share it:
      - Gates and CI: ci.md
      - E-mail: email.md
      - Docs sites: docs-sites.md
  - Reference:
      - Metrics: reference/metrics.md
      - Command line: reference/command-line.md
      - Config file: reference/config.md
      - Python API: reference/api.md
      - Results JSON: reference/results.md
  - About:
      - Methods: methods.md
      - Performance: performance.md
      - Architecture: architecture.md
      - Changelog: changelog.md

theme:
  name: material
  font: false
  favicon: assets/icon.svg
  logo: assets/icon.svg
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }
extra_css: [assets/manual.css]
extra:
  generator: false

markdown_extensions:
  - cmreport
  - def_list
  - tables
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
