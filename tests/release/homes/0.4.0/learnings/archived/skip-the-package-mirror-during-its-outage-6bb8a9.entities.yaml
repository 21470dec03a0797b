document_id: Skip the package mirror during its outage
extracted_at: '2026-10-16T12:30:47.317670Z'
entities:
- name: ci
  type: concept
  description: ''
relationships: []
