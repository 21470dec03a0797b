document_id: "VAT is rounded on each line"
extracted_at: "2026-09-19T13:06:39.358517Z"
entities:
  - name: "vat"
    type: "concept"
    description: ""
  - name: "rounding"
    type: "concept"
    description: ""
relationships: []
