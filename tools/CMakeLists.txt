logos_add_library(LogosTool Common/Tool.cpp LINK LogosDriver)
logos_add_tool(logos-compile LINK LogosTool)
logos_add_tool(logos-lsp-server LINK LogosPipelines)
logos_add_tool(logos-opt LINK LogosTool)
logos_add_tool(logos-run LINK LogosTool)

logos_add_shared_library(LogosPlugin MODULE LogosPlugin/LogosPlugin.cpp LINK LogosPipelines)
set_target_properties(LogosPlugin PROPERTIES PREFIX "")
