<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN" "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules keep files and methods small enough to read, with no exemptions. -->
<module name="Checker">
  <module name="FileLength"><property name="max" value="500"/></module>
  <module name="TreeWalker">
    <module name="MethodLength"><property name="max" value="70"/></module>
    <module name="CyclomaticComplexity">
      <property name="max" value="16"/>
      <property name="switchBlockAsSingleDecisionPoint" value="true"/>
    </module>
    <module name="NestedIfDepth"><property name="max" value="3"/></module>
    <module name="ParameterNumber"><property name="max" value="8"/></module>
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="TodoComment"><property name="format" value="TODO|FIXME"/></module>
  </module>
</module>
