document_id: "Drain the queue before rotating credentials"
extracted_at: "2026-12-08T13:42:25.037224Z"
entities:
  - name: "redis"
    type: "concept"
    description: ""
  - name: "deploys"
    type: "concept"
    description: ""
relationships: []
