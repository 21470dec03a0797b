document_id: "Invoice ids are time-ordered UUIDs"
extracted_at: "2026-08-27T13:42:25.037224Z"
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
