<?xml version="1.0" encoding="UTF-8"?>
{% set totals = dict(tests=cases | length, failures=counts["failure"], errors=0, skipped=counts["skipped"]) %}
<testsuites name="cmreport" tests="{{ totals.tests }}" failures="{{ totals.failures }}" errors="0">
  <testsuite name="{{ suite }}"{{ totals | xmlattr }} time="0">
  {% for case in cases %}
    <testcase classname="{{ suite }}" name="{{ case.name }}" time="0">
    {% if case.outcome == "failure" %}
      <failure type="{{ case.status }}" message="{{ case.message }}">{{ case.message }}</failure>
    {% elif case.outcome == "skipped" %}
      <skipped message="{{ case.message }}">{{ case.message }}</skipped>
    {% else %}
      <system-out>{{ case.message }}</system-out>
    {% endif %}
    </testcase>
  {% endfor %}
  </testsuite>
</testsuites>
