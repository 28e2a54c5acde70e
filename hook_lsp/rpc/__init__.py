"""JSON-RPC over stdio and local sockets."""
