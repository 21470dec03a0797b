document_id: Install packages with npm
extracted_at: '2025-11-20T12:30:47.317670Z'
entities:
- name: node
  type: concept
  description: ''
- name: lockfile
  type: concept
  description: ''
relationships: []
