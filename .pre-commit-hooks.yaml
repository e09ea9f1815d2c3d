- id: aigi-scorer
  name: aigi-scorer
  description: Fail on the grave findings and over-complex functions that a commit adds or worsens.
  entry: aigi-scorer hook
  language: python
  types: [text]
  require_serial: true
