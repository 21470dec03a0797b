document_id: "Redis holds sessions, so it must not evict"
extracted_at: "2026-09-28T13:42:25.037224Z"
entities:
  - name: "redis"
    type: "concept"
    description: ""
  - name: "terraform"
    type: "concept"
    description: ""
relationships: []
