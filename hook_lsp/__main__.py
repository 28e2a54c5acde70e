from hook_lsp.cli import main

raise SystemExit(main())
