document_id: "Skip the package mirror during its outage"
extracted_at: "2026-10-16T13:42:25.037224Z"
entities:
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
