document_id: "Invoice ids are time-ordered UUIDs"
extracted_at: "2026-08-27T16:28:31.732825Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "indexes"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
