"""Settings that have nothing to do with hooks, yet cost every hook in the file when mistyped.

Each was given a value of every JSON type in the real program. Those that it forgives are left out.
"""

from collections.abc import Mapping

from hook_lsp.base.shapes import (
    BOOLEAN,
    LIST,
    NUMBER,
    OBJECT,
    POSITIVE,
    STRING,
    STRINGS,
    Field,
    Shape,
    list_of,
    record,
)
from hook_lsp.model.permissions import MODES

_BOOLEANS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled
    autoMemoryEnabled autoScrollEnabled bashEditDiffEnabled disableAllHooks disableReplyCheck
    emojiCompletionEnabled fastMode forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy
    includeGitInstructions inputNeededNotifEnabled precomputeCompactionEnabled prefersReducedMotion
    promptSuggestionEnabled respectGitignore respondToBashCommands showClearContextOnPlanAccept
    showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled switchModelsOnFlag
    syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
    verbose voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled
    wslInheritsWindowsSettings
"""
_BOOLEANS_OR_NULL = """
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    autoContinueAtUsageLimit autoUploadSessions channelsEnabled disableAgentView disableArtifact
    disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
    disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels
    fastModePerSessionOptIn fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins
    syncClaudeAiSkills useAutoModeDuringPlan
"""
_STRINGS = """
    $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
    awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language
    minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage prUrlTemplate
    processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion timeFormat timeZone
"""
_STRING_LISTS = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
    httpHookAllowedEnvVars pluginSuggestionMarketplaces
"""


def _all(names: str, shape: Shape) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), shape)


def _words(words: str) -> Shape:
    return Shape(("string",), dict.fromkeys(words.split(), ""))


def _object(*required: str, **shapes: Shape) -> Shape:
    return record(*(Field(name, shape, "", name in required) for name, shape in shapes.items()))


STRICT_SETTINGS: Mapping[str, Shape] = {
    **_all(_BOOLEANS, BOOLEAN),
    **_all(_BOOLEANS_OR_NULL, Shape(("boolean", "null"))),
    **_all(_STRINGS, STRING),
    **_all(_STRING_LISTS, STRINGS),
    **_all("env modelOverrides skillOverrides worktree pluginConfigs remote voice autoMode", OBJECT),
    **_all("allowedChannelPlugins sshConfigs", list_of(OBJECT)),
    **_all(
        "strictKnownMarketplaces allowedMarketplaces blockedMarketplaces",
        Shape(("array", "null"), items=OBJECT),
    ),
    **_all("enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID", Shape(("string", "array"))),
    **_all("desktopSessionCleanupPeriodDays skillListingMaxDescChars", NUMBER),
    **_all("skillListingBudgetFraction feedbackSurveyRate", NUMBER),
    **_all("statusLine fileSuggestion", _object("type", "command", type=_words("command"), command=STRING)),
    **_all("parentSettingsBehavior managedSourcesBehavior", _words("first-wins merge")),
    "attribution": Shape(("boolean", "object"), fields=_object(commit=STRING, pr=STRING).fields),
    "autoUpdatesChannel": _words("latest stable rc"),
    "cleanupPeriodDays": POSITIVE,
    "daemonColdStart": _words("transient ask"),
    "defaultShell": _words("bash powershell"),
    "defaultView": _words("chat transcript"),
    "disableAutoMode": Shape(("string", "null"), {"disable": ""}),
    "disableDeepLinkRegistration": Shape(("string", "boolean", "null"), {"disable": ""}),
    "enabledPlugins": Shape(("object",), items=Shape(("boolean", "array"))),
    "feedbackDrafts": Shape(("string", "null"), _words("notify quiet off").choices),
    "permissions": _object(
        allow=LIST,
        deny=LIST,
        ask=LIST,
        additionalDirectories=STRINGS,
        defaultMode=_words(" ".join((*MODES.choices, "manual"))),
        disableBypassPermissionsMode=_words("disable"),
        disableAutoMode=_words("disable"),
    ),
    "sandbox": _object(enabled=BOOLEAN),
    "spinnerVerbs": _object("verbs", verbs=STRINGS),
    "tui": _words("default fullscreen"),
    "workflowSizeGuideline": _words("unrestricted small medium large"),
}
