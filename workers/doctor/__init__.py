"""Check that the whole loop works on this machine."""
