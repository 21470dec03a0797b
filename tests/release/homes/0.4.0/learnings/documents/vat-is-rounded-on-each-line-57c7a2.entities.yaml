document_id: "VAT is rounded on each line"
extracted_at: "2026-09-19T13:42:25.037224Z"
entities:
  - name: "vat"
    type: "concept"
    description: ""
  - name: "rounding"
    type: "concept"
    description: ""
relationships: []
