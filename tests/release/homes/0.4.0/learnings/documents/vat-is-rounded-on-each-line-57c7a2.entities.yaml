document_id: "VAT is rounded on each line"
extracted_at: "2026-09-19T16:28:31.732825Z"
entities:
  - name: "vat"
    type: "concept"
    description: ""
  - name: "rounding"
    type: "concept"
    description: ""
relationships: []
