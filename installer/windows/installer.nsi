; The Windows installer. build/release compiles it in a folder that holds icon.ico and payload\, and defines
; VERSION, NUMBERS, ARCH, SIZE_KB and, when there is a key, SIGNER.
; Copying, the PATH, the daemon and the AI apps are left to `architect-tool install` and `uninstall`.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
; A download that is cut short or altered does not start, even with /NCRC.
CRCCheck force

!include LogicLib.nsh
!include WinMessages.nsh
!include WinVer.nsh
!include x64.nsh

!define NAME "Architect Tool"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\architect-tool"
!define SHORTCUT "$SMPROGRAMS\${NAME}.lnk"
!define STUDIO "$INSTDIR\architect-tool-studio.exe"

Name "${NAME}"
OutFile installer.exe
Icon icon.ico
UninstallIcon icon.ico
BrandingText "${NAME} ${VERSION}"
AutoCloseWindow true

VIProductVersion "${NUMBERS}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!ifdef SIGNER
	!uninstfinalize '"${SIGNER}" -sign "%1"' = 0
!endif

Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

!macro Fail message
	MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
	SetErrorLevel 1
	Quit
!macroend

; Run starts the plain build with no console window. $0 is then its exit status, and $1 what it said.
!macro Run folder arguments
	nsExec::ExecToStack '"${folder}\architect-tool.exe" ${arguments}'
	Pop $0
	Pop $1
!macroend

; An open Studio would go on as the old version, or keep its files from being removed.
!macro CloseStudio
	FindWindow $0 "wailsWindow" "${NAME}"
	${If} $0 <> 0
		SendMessage $0 ${WM_CLOSE} 0 0 /TIMEOUT=5000
		Sleep 1000
	${EndIf}
!macroend

Function .onInit
	${IfNot} ${AtLeastWin10}
	${OrIfNot} ${RunningX64}
		!insertmacro Fail "${NAME} needs a 64-bit Windows 10 or later."
	${EndIf}
	!if ${ARCH} == arm64
		${IfNot} ${IsNativeARM64}
			!insertmacro Fail "This installer is for computers with an Arm processor. Use the one with amd64 in its name."
		${EndIf}
	!endif
	; The same place as in installer/place.go.
	ReadEnvStr $0 LOCALAPPDATA
	StrCpy $INSTDIR "$0\Programs\${NAME}"
FunctionEnd

Section
	InitPluginsDir
	SetOutPath "$PLUGINSDIR\payload"
	AllowSkipFiles off
	File "payload\*"
	SetOutPath "$TEMP" ; The current folder could not be cleared away.
	!insertmacro CloseStudio
	!insertmacro Run "$PLUGINSDIR\payload" install
	${If} $0 == "error"
		!insertmacro Fail "Windows did not let ${NAME} start, so nothing was installed. See whether your security software has blocked it."
	${ElseIf} $0 != 0
		!insertmacro Fail "$1"
	${EndIf}

	SetOutPath "$INSTDIR"
	WriteUninstaller "$INSTDIR\uninstall.exe"
	CreateShortcut "${SHORTCUT}" "${STUDIO}"
	WriteRegStr HKCU "${LISTING}" DisplayName "${NAME}"
	WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${LISTING}" DisplayIcon "${STUDIO}"
	WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
	WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
	WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
	WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${SIZE_KB}
	WriteRegDWORD HKCU "${LISTING}" NoModify 1
	WriteRegDWORD HKCU "${LISTING}" NoRepair 1

	${IfNot} ${Silent}
		Exec '"${STUDIO}"'
	${EndIf}
SectionEnd

Section Uninstall
	${If} ${FileExists} "$INSTDIR\architect-tool.exe"
		StrCpy $2 "--keep-data"
		MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 \
			"Also remove your logins, workflows, downloads and settings? That cannot be undone." /SD IDNO IDNO +2
		StrCpy $2 "--remove-data"
		!insertmacro CloseStudio

		again:
		!insertmacro Run "$INSTDIR" "uninstall $2"
		${If} $0 != 0
		${AndIf} ${FileExists} "$INSTDIR\architect-tool.exe"
			MessageBox MB_ABORTRETRYIGNORE|MB_ICONEXCLAMATION "$1" /SD IDABORT IDRETRY again IDIGNORE anyway
			SetErrorLevel 1
			Quit
			anyway:
			!insertmacro Run "$INSTDIR" "uninstall $2 --force"
		${EndIf}
		; It says what was removed, and what was not.
		${If} $1 != ""
			MessageBox MB_OK|MB_ICONINFORMATION "$1" /SD IDOK
			SetAutoClose true
		${EndIf}
	${EndIf}

	; Most of this is gone already, unless the program could not run.
	Delete "$INSTDIR\architect-tool.exe"
	Delete "${STUDIO}"
	Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
	Delete "$INSTDIR\*.exe.old-*"
	Delete "$INSTDIR\uninstall.exe"
	RMDir "$INSTDIR"
	Delete "${SHORTCUT}"
	DeleteRegKey HKCU "${LISTING}"
	; WebView2's cache of Studio's page.
	RMDir /r "$APPDATA\architect-tool-studio.exe"
SectionEnd
