"""The front end for JavaScript, TypeScript, JSX and TSX."""
