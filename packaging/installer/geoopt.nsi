; The installer and uninstaller. making/nsis.py supplies the names that are not defined here.

Target amd64-unicode
SetCompressor ${COMPRESSION}
!if "${COMPRESSION}" != zlib
  SetCompressorDictSize 64
!endif
!if "${SIGNER}" != ""
  !finalize '"${SIGNER}" "%1"' = 0
  !uninstfinalize '"${SIGNER}" "%1"' = 0
!endif
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\GeoOpt"
!define CLASSES "Software\Classes"
!define FILE_TYPE "GeoOpt.Project"
!define PROGRAM "$INSTDIR\GeoOpt.exe"

Name "GeoOpt"
BrandingText "GeoOpt ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\GeoOpt"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
VIProductVersion "${NUMBERS}"
VIAddVersionKey /LANG=0 ProductName "GeoOpt"
VIAddVersionKey /LANG=0 FileDescription "GeoOpt Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinVer.nsh

; In a solid archive, what is needed first must come first.
!insertmacro MUI_RESERVEFILE_LANGDLL
ReserveFile /plugin System.dll
ReserveFile /plugin nsDialogs.dll
ReserveFile /plugin nsExec.dll
ReserveFile "${NEW_FILE_LIST}"

!define MUI_ICON "${PICTURES}/geoopt.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}/panel.bmp"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_WINDOWTITLE "GeoOpt"
!define MUI_LANGDLL_INFO "Choose a language. 请选择语言。"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(ProjectsStay)"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_COMPONENTS
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

!include own_files.nsh
!include texts.nsh
!include refusals.nsh
!include entries.nsh

Var OldFolder

Section "$(ProgramPart)"
  SectionIn RO
  ${If} ${Silent}
    Call CheckFolder
  ${EndIf}
  SetDetailsPrint textonly
  Call RemoveInstalledVersion

  ; The list and the uninstaller come first, so that an interrupted installation can be removed.
  SetOutPath $INSTDIR
  File "${NEW_FILE_LIST}"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  !insertmacro AddEntries
  File /r "${BUNDLE}/*"
  !insertmacro AddShortcut $SMPROGRAMS
  Call ProtectSamples
  !insertmacro AnnounceFileType
SectionEnd

Section "$(DesktopPart)" DesktopSection
  !insertmacro AddShortcut $DESKTOP
  WriteRegDWORD HKCU "${APP_KEY}" DesktopShortcut 1
SectionEnd

Section "$(CommandPart)" CommandSection
  !insertmacro EditPath add $INSTDIR
  WriteRegDWORD HKCU "${APP_KEY}" OnPath 1
SectionEnd

Section Uninstall
  !insertmacro RefuseUnwritableFolder
  !insertmacro RefuseWhileRunning $INSTDIR
  SetDetailsPrint textonly
  SetOutPath $TEMP  ; a folder cannot be removed while it is the current one
  !insertmacro RemoveEntries $INSTDIR
  Call un.RemoveFiles
  !insertmacro AnnounceFileType
SectionEnd

; Long loops go in functions: in a section, each instruction would redraw the progress bar.
Function RemoveInstalledVersion
  ${If} $OldFolder != ""
    !insertmacro RemoveEntries $OldFolder
    !insertmacro RemoveOwnFiles $OldFolder
  ${EndIf}
  !insertmacro RemoveOwnFiles $INSTDIR
  ${If} $OldFolder != $INSTDIR
    RMDir $OldFolder
  ${EndIf}
FunctionEnd

Function un.RemoveFiles
  !insertmacro RemoveOwnFiles $INSTDIR
  RMDir $INSTDIR
FunctionEnd

; An optional part is left out if it was last time, or if its switch is given.
!macro ChoosePart section remembered switch
  ReadRegDWORD $0 HKCU "${APP_KEY}" ${remembered}
  ${GetParameters} $1
  ClearErrors
  ${GetOptions} $1 ${switch} $2
  ${IfNot} ${Errors}
  ${OrIf} $0 == 0
    !insertmacro UnselectSection ${section}
  ${EndIf}
!macroend

Function .onInit
  !insertmacro RefuseOldWindows
  !insertmacro MUI_LANGDLL_DISPLAY
  ReadRegStr $OldFolder HKCU "${APP_KEY}" InstallLocation
  !insertmacro ChoosePart ${DesktopSection} DesktopShortcut /NODESKTOP
  !insertmacro ChoosePart ${CommandSection} OnPath /NOPATH
FunctionEnd

Function un.onInit
  ReadRegStr $0 HKCU "${APP_KEY}" SetupLanguage
  ${If} $0 != ""
    StrCpy $LANGUAGE $0
  ${EndIf}
FunctionEnd

; In the wizard a refusal returns to the page. In a silent installation it ends the program.
Function CheckFolder
  !insertmacro RefuseLongFolder
  !insertmacro RefuseUnwritableFolder
  !insertmacro RefuseWhileRunning $OldFolder
  !insertmacro RefuseWhileRunning $INSTDIR
  !insertmacro RefuseToReplaceFiles
  SetErrorLevel -1  ; forget an earlier refusal
FunctionEnd
