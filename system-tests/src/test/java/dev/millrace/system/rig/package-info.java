/** What the scenarios stand on: the programs, the servers, the installed chart and the job that they run. */
package dev.millrace.system.rig;
