// Keeps the shared screen in step with the campaign.
table.onUpdate(function (regions) {
  for (const [id, html] of Object.entries(regions)) document.getElementById(id).innerHTML = html;
});
