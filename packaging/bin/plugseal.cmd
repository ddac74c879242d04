@echo off
rem The CLI of the desktop build. Add this folder to PATH.
setlocal DisableDelayedExpansion
set "ELECTRON_RUN_AS_NODE=1"
"%~dp0..\..\Plugseal.exe" "%~dp0..\app.asar.unpacked\dist\cli\plugseal.cjs" %*
exit /b %errorlevel%
