"""The built-in properties. Each module holds one suite; `catalogue` names them."""
