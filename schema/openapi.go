package schema

import (
	"architect-tool/action"
)

type object = map[string]any

// OpenAPI describes the control API in OpenAPI 3.1. Each action is one alternative of the body of
// POST /execute, named `<action>.request`; its parameters and result are `<action>.params` and
// `<action>.result`.
func OpenAPI(specs []action.Spec, version string) []byte {
	schemas := object{"Reply": exact.object(replyFields), "Event": exact.object(eventFields)}
	requests, mapping := make([]object, len(specs)), object{}
	for i, spec := range specs {
		schemas[spec.Name+".params"] = exact.object(spec.Params)
		schemas[spec.Name+".result"] = exact.object(spec.Result)
		schemas[spec.Name+".request"] = requestOf(spec)
		requests[i] = ref(spec.Name + ".request")
		mapping[spec.Name] = requests[i]["$ref"]
	}
	request := object{"oneOf": requests, "discriminator": object{"propertyName": "action", "mapping": mapping}}
	return encode(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "architect-tool", "version": version, "description": "Drives the person's browser. The address and the tokens are in daemon.json in the home folder."},
		"security": []object{{"token": []string{}}},
		"paths":    paths(request),
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         schemas,
		},
	}, "  ")
}

func paths(request object) object {
	failure := response("The request failed. The HTTP status fits error.code.", ref("Reply"))
	events := response("The next events.", object{"type": "object", "properties": object{
		"events": object{"type": "array", "items": ref("Event")},
		"next":   Schema{Type: "integer", Description: "The value of after for the next poll."},
	}})
	events["content"].(object)["text/event-stream"] = object{"schema": Schema{Type: "string"}}
	public := func(id, summary string) object {
		return object{"get": object{
			"operationId": id, "summary": summary, "security": []object{},
			"responses": object{"200": response(summary, object{"type": "object"})},
		}}
	}
	return object{
		"/execute": object{"post": object{
			"operationId": "execute",
			"summary":     "Run an action.",
			"requestBody": object{"required": true, "content": content(request)},
			"responses":   object{"200": response("The action was done.", ref("Reply")), "default": failure},
		}},
		"/events": object{"get": object{
			"operationId": "events",
			"summary":     "Follow what happens, by long poll or as server-sent events.",
			"parameters":  []object{{"name": "after", "in": "query", "description": "The number of the last event seen.", "schema": Schema{Type: "integer"}}},
			"responses":   object{"200": events, "default": failure},
		}},
		"/health":       public("health", "The daemon's state and version."),
		"/openapi.json": public("openapi", "This document."),
	}
}

func requestOf(spec action.Spec) object {
	required := []string{"action"}
	if len(exact.object(spec.Params).Required) > 0 {
		required = append(required, "params")
	}
	return object{
		"type":        "object",
		"description": sentences(spec.Summary, spec.Detail),
		"required":    required,
		"properties": object{
			"id":         Schema{Description: "Any value. The reply carries it back."},
			"action":     Schema{Type: "string", Enum: []string{spec.Name}},
			"params":     ref(spec.Name + ".params"),
			"session":    Schema{Type: "string"},
			"request_id": Schema{Type: "string", Description: "A repeat returns the first outcome instead of acting twice."},
			"timeout":    Schema{Type: "string", Description: `A duration, such as "30s".`},
		},
	}
}

func ref(name string) object { return object{"$ref": "#/components/schemas/" + name} }

func content(schema any) object { return object{"application/json": object{"schema": schema}} }

func response(description string, schema any) object {
	return object{"description": description, "content": content(schema)}
}

var replyFields = []action.Field{
	{Name: "id", Type: "any"},
	{Name: "status", Type: "string", Required: true, Enum: []string{action.StatusOK, action.StatusError}},
	{Name: "result", Type: "object", Description: "The schema named <action>.result."},
	{Name: "text", Type: "string", Required: true, Description: "What an agent reads."},
	{Name: "images", Type: "array", Items: &action.Field{Type: "object", Fields: []action.Field{
		{Name: "mime_type", Type: "string", Required: true},
		{Name: "data", Type: "string", Required: true, Description: "Base64."},
	}}},
	{Name: "error", Type: "object", Fields: []action.Field{
		{Name: "code", Type: "string", Required: true},
		{Name: "message", Type: "string", Required: true},
		{Name: "hint", Type: "string", Description: "What to do next."},
		{Name: "question", Type: "object", Description: "What the person could decide to lift the refusal."},
	}},
}

var eventFields = []action.Field{
	{Name: "seq", Type: "integer", Required: true},
	{Name: "type", Type: "string", Required: true},
	{Name: "time", Type: "string", Required: true},
	{Name: "session", Type: "string"},
	{Name: "data", Type: "any"},
}
