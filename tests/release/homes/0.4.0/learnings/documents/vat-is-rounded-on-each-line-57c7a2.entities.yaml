document_id: "VAT is rounded on each line"
extracted_at: "2026-09-19T15:20:57.370399Z"
entities:
  - name: "vat"
    type: "concept"
    description: ""
  - name: "rounding"
    type: "concept"
    description: ""
relationships: []
