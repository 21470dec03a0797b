document_id: "VAT is rounded on the invoice total"
extracted_at: "2026-12-16T16:28:31.732825Z"
entities:
  - name: "vat"
    type: "concept"
    description: ""
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "rounding"
    type: "concept"
    description: ""
relationships:
  - source: "vat"
    target: "rounding"
    type: "relates_to"
    description: ""
    strength: 6
