document_id: "Drain the queue before rotating credentials"
extracted_at: "2026-12-08T16:28:31.732825Z"
entities:
  - name: "redis"
    type: "concept"
    description: ""
  - name: "deploys"
    type: "concept"
    description: ""
relationships: []
